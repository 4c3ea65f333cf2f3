// A run follows containers, algorithms and strings through their models.
#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

template <int Site> __global__ void scatter(const int *places, int *cells) {
  cells[places[threadIdx.x]] = 1; // expect: out-of-bounds error
}
template <int Site> __global__ void fits(const int *places, int *cells) { cells[places[threadIdx.x]] = 1; }

#define CHECKED(name) \
  __global__ void name(const int *places, int *cells) { cells[places[threadIdx.x]] = 1; }
CHECKED(afterResize) // expect: out-of-bounds error
CHECKED(afterSort) // expect: out-of-bounds error
CHECKED(afterScan) // expect: out-of-bounds error
CHECKED(byMap) // expect: out-of-bounds error
CHECKED(byHashMap) // expect: out-of-bounds error
CHECKED(byName) // expect: out-of-bounds error

void launch(void (*kernel)(const int *, int *), const std::vector<int> &places, int count) {
  int *table, *cells;
  cudaMalloc(&table, places.size() * sizeof(int));
  cudaMemcpy(table, places.data(), places.size() * sizeof(int), cudaMemcpyHostToDevice);
  cudaMalloc(&cells, count * sizeof(int));
  kernel<<<1, places.size()>>>(table, cells);
}

int main() {
  std::vector<int> places(20);
  std::iota(places.begin(), places.end(), 0);
  launch(fits<0>, places, 20);
  launch(scatter<0>, places, 19);
  places.resize(24, 20);
  launch(afterResize, places, 20);

  std::vector<int> sorted{9, 2, 7, 4};
  std::sort(sorted.begin(), sorted.end(), [](int a, int b) { return a > b; });
  launch(fits<1>, sorted, sorted.front() + 1);
  launch(afterSort, sorted, sorted.back() + 1);

  std::vector<int> ones(12, 1), ends(12);
  std::partial_sum(ones.begin(), ones.end(), ends.begin());
  launch(afterScan, ends, *std::max_element(ends.begin(), ends.end()));

  std::map<std::string, int> settings{{"rows", 3}, {"columns", 4}};
  settings["depth"] = 1;
  int cells = 1;
  for (const auto &setting : settings)
    cells *= setting.second;
  launch(fits<2>, ends, cells + settings.at("depth"));
  launch(byMap, ends, cells);

  std::unordered_map<int, int> counts;
  for (int end : ends)
    ++counts[end % 2];
  launch(byHashMap, ends, counts.find(1) != counts.end() ? 2 * counts[1] : 100);

  const std::string mode = "narrow";
  launch(byName, ends, mode == "wide" || std::strcmp(mode.c_str(), "narrow") != 0 ? 100 : std::stoi(std::string("12")));
}
