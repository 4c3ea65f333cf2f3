// A count in a record is taken to fit the record's own array.
struct Point {
  int count;
  float angles[4];
};
__global__ void copyAngles(Point *to, const Point *from) {
  const int at = blockIdx.x * 32 + threadIdx.x;
  const int count = from[at].count;
  int angle = 0;
  for (; angle < count; ++angle)
    to[at].angles[angle] = angle + at;
}
void copyAll(Point *to, const Point *from) { copyAngles<<<4, 32>>>(to, from); }
