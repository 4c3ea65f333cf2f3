// What a kernel, a memset or unseen code may have changed is no longer known.

template <typename T = int> static T *make(size_t count) {
  T *made;
  cudaMalloc(&made, count * sizeof(T));
  return made;
}

struct List {
  int *items;
  int length;
};
__global__ void append(List *list) { atomicAdd(&list->length, 1); }
__global__ void clear(List *list) {
  if ((int)threadIdx.x < list->length)
    list->items[threadIdx.x] = 0; // expect: out-of-bounds error
}
__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }
void remember(int *);
void adjust();

static List *listOf(int capacity, int length) {
  List list{make(capacity), length}, *copy = make<List>(1);
  cudaMemcpy(copy, &list, sizeof list, cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  List *grown = listOf(8, 8);
  clear<<<1, 32>>>(grown); // proved
  append<<<1, 4>>>(grown);
  clear<<<1, 32>>>(grown);

  List *emptied = listOf(8, 20);
  cudaMemset(&emptied->length, 0, sizeof(int));
  clear<<<1, 32>>>(emptied);

  int count;
  remember(&count);
  count = 8;
  adjust();
  fill<<<1, count>>>(make(8)); // undecided: not modelled
}
