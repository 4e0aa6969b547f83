// command: verify
// expect: refuse
// says: differ
#include <algorithm>
float kernel(float a, float b) { return std::min(a, b); }
// file: b.cpp
float kernel(float a, float b) { return a < b ? a : b; }
