// script: Struct.reveal_fields(["at"], [cTypDef("Body")])
// expect: refuse
// says: `Body` escapes through
#include <vector>
struct Vec { float x, y; };
struct Body { Vec at; float mass; };
static std::vector<Body> all{{{1, 2}, 3}};
float kernel(float x) {
  Body own{{x, x}, 1};
  return own.at.y;
}
