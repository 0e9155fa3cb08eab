
// Textures are read-only in a kernel and go through their own cache, so a fetch is a value and no access.

#pragma lanewise when texture *TextureObject_t CUtexObject cudaReadMode* cudaTextureType* hipReadMode*
typedef unsigned long long cudaTextureObject_t, hipTextureObject_t, CUtexObject;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat, hipReadModeElementType = 0,
                           hipReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D, cudaTextureTypeCubemap = 0x0C,
       cudaTextureType1DLayered = 0xF1, cudaTextureType2DLayered, cudaTextureTypeCubemapLayered = 0xFC };
template <class T, int Shape = 1, int Mode = cudaReadModeElementType> struct texture {
  int normalized, filterMode, addressMode[3];
};
#pragma lanewise end

#pragma lanewise when texture
template <class T, int Mode> struct __lanewise_fetched { typedef T type; };
#define LANEWISE_NORMALIZED(T) \
  template <> struct __lanewise_fetched<T, cudaReadModeNormalizedFloat> { typedef float type; };
#define LANEWISE_NORMALIZED_VECTORS(T) \
  template <> struct __lanewise_fetched<T##2, cudaReadModeNormalizedFloat> { typedef float2 type; }; \
  template <> struct __lanewise_fetched<T##4, cudaReadModeNormalizedFloat> { typedef float4 type; };
LANEWISE_NORMALIZED(char)
LANEWISE_NORMALIZED(unsigned char)
LANEWISE_NORMALIZED(short)
LANEWISE_NORMALIZED(unsigned short)
LANEWISE_NORMALIZED_VECTORS(char)
LANEWISE_NORMALIZED_VECTORS(uchar)
LANEWISE_NORMALIZED_VECTORS(short)
LANEWISE_NORMALIZED_VECTORS(ushort)
#pragma lanewise end

#pragma lanewise each tex1Dfetch tex1D tex2D tex3D tex1DLayered tex2DLayered texCubemap texCubemapLayered tex1DLod \
    tex2DLod tex3DLod tex2DLayeredLod tex1DGrad tex2DGrad tex3DGrad tex2Dgather
template <class T> T LANEWISE_NAME(unsigned long long object, ...) { return __lanewise_texel<T>(); }
template <class T> void LANEWISE_NAME(T *result, unsigned long long object, ...) { *result = __lanewise_texel<T>(); }
template <class T, int Shape, int Mode> auto LANEWISE_NAME(const texture<T, Shape, Mode> &reference, ...) {
  return __lanewise_texel<typename __lanewise_fetched<T, Mode>::type>();
}
#pragma lanewise end

// A surface can be written, so it is memory: its handle points to it. Its x coordinate counts bytes.

#pragma lanewise when surface *SurfaceObject_t CUsurfObject surf1D* surf2D* surf3D* cudaBoundaryMode*
typedef char *cudaSurfaceObject_t, *hipSurfaceObject_t, *CUsurfObject;
enum { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum { cudaSurfaceType1D = 1, cudaSurfaceType2D, cudaSurfaceType3D };
template <class T, int Shape = 1> using surface = char *;
#define LANEWISE_SURFACE(name, row, layer, ...) \
  template <class T> void name##write(T value, char *surface, __VA_ARGS__, int boundary = 0) { \
    __lanewise_texel_write(surface, x, row, layer, value); \
  } \
  template <class T> T name##read(char *surface, __VA_ARGS__, int boundary = 0) { \
    return __lanewise_texel_read<T>(surface, x, row, layer); \
  } \
  template <class T> void name##read(T *result, char *surface, __VA_ARGS__, int boundary = 0) { \
    *result = __lanewise_texel_read<T>(surface, x, row, layer); \
  }
LANEWISE_SURFACE(surf1D, 0, 0, int x)
LANEWISE_SURFACE(surf2D, y, 0, int x, int y)
LANEWISE_SURFACE(surf3D, y, z, int x, int y, int z)
LANEWISE_SURFACE(surf1DLayered, 0, z, int x, int z)
LANEWISE_SURFACE(surf2DLayered, y, z, int x, int y, int z)
#pragma lanewise end
