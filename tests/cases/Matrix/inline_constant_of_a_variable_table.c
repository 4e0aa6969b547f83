// script: Matrix.inline_constant([cArrayRead("taps")])
// expect: refuse
// says: `const` table
float taps[2] = {1, 2};
float kernel(float x) { return x * taps[1]; }
