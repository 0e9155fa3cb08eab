import taichi as ti


@ti.data_oriented
class Scene:
    @ti.func
    def touch(self, i):
        self.visited[i] = 1  # store: stride=4
