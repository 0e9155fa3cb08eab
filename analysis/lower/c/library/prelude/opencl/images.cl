
// Only a read_write image, which the scanner makes volatile, can be both read and written, so a read of any other is a
// value and no access. An access goes to memory that the image's handle points to, with 16 bytes for a texel.

#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 6
#define CLK_ADDRESS_MIRRORED_REPEAT 8
#define CLK_FILTER_NEAREST 0x10
#define CLK_FILTER_LINEAR 0x20

#pragma lanewise when sampler_t
typedef uint sampler_t;
#pragma lanewise end

#pragma lanewise each image1d_t image1d_buffer_t image1d_array_t image2d_t image2d_array_t image2d_depth_t image3d_t
typedef __global char *LANEWISE_NAME;
#pragma lanewise end

#pragma lanewise each get_image_width get_image_height get_image_depth get_image_array_size get_image_channel_*
int LANEWISE_NAME(const char *image);
#pragma lanewise end

#pragma lanewise when get_image_dim
int2 get_image_dim(const char *image) { return (int2)(get_image_width(image), get_image_height(image)); }
#pragma lanewise end

#pragma lanewise when __lanewise_read_image
template <class Texel> void __lanewise_read_image(char *image, int x) {
  __lanewise_image_read(image + 16L * x, sizeof(Texel));
}
template <class Texel> void __lanewise_read_image(char *image, int2 at) {
  __lanewise_texel_read<Texel>(image, 16 * at.x, at.y, 0);
}
template <class Texel> void __lanewise_read_image(char *image, int4 at) {
  __lanewise_texel_read<Texel>(image, 16 * at.x, at.y, at.z);
}
template <class Image> struct __lanewise_is_read_write { static constexpr bool value = false; };
template <class Image> struct __lanewise_is_read_write<volatile Image> { static constexpr bool value = true; };
#pragma lanewise end

#define LANEWISE_READ_IMAGE(Texel) \
  Texel LANEWISE_NAME(const char *image, ...) { return __lanewise_texel<Texel>(); } \
  template <class Image, class At> Texel LANEWISE_NAME(Image &image, At at) { \
    if constexpr (__lanewise_is_read_write<Image>::value) __lanewise_read_image<Texel>(image, at); \
    return __lanewise_texel<Texel>(); \
  }

#pragma lanewise each read_imagef
LANEWISE_READ_IMAGE(float4)
#pragma lanewise end

#pragma lanewise each read_imageh
LANEWISE_READ_IMAGE(half4)
#pragma lanewise end

#pragma lanewise each read_imagei
LANEWISE_READ_IMAGE(int4)
#pragma lanewise end

#pragma lanewise each read_imageui
LANEWISE_READ_IMAGE(uint4)
#pragma lanewise end

#pragma lanewise each write_imagef write_imageh write_imagei write_imageui
template <class Texel> void LANEWISE_NAME(char *image, int x, Texel value) {
  __lanewise_image_copy(image + 16L * x, &value, sizeof(value));
}
template <class Texel> void LANEWISE_NAME(char *image, int2 at, Texel value) {
  __lanewise_texel_write(image, 16 * at.x, at.y, 0, value);
}
template <class Texel> void LANEWISE_NAME(char *image, int4 at, Texel value) {
  __lanewise_texel_write(image, 16 * at.x, at.y, at.z, value);
}
#pragma lanewise end
