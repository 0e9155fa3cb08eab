// flags: --block 256 --grid 1
#include <glm/glm.hpp>

__global__ void pixel(float *out) { // kernel: complete=true race_free=yes
  glm::ivec2 place(threadIdx.x % 32, threadIdx.x / 32);
  place = place * glm::ivec2(1, 64) + 32;
  out[place.x + place[1]] = 1; // store: stride=4 cost=4
}

__global__ void transform(glm::vec3 *points, const float *turns) { // kernel: complete=true race_free=yes
  glm::vec4 turn = glm::make_vec4(turns); // load: stride=0
  glm::mat3 rotation = glm::mat3_cast(glm::normalize(glm::quat(turn.w, turn.x, turn.y, turn.z)));
  glm::mat3 scale(2.0f), shear = glm::mat3(1, 0, 0, turn.r, 1, 0, 0, 0, 1);
  scale[1][1] = glm::length(glm::vec3(turn));
  glm::vec3 point = points[threadIdx.x]; // load: stride=12
  point += 0.5f * (glm::transpose(rotation) * scale * shear * point);
  points[threadIdx.x] = glm::max(-point, 0.0f); // store: stride=12
}

__global__ void shared_point(glm::vec2 *points) {
  points[threadIdx.x / 2].y = threadIdx.x; // error: race
}
