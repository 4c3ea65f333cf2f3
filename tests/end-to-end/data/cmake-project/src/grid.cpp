#include <block.h>

int blocksFor(int count) { return (count + kBlockThreads - 1) / kBlockThreads; }
