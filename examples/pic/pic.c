// A particle-in-cell simulation of electrons in a periodic box, over a uniform background of ions.
//
//     pic GRID PARTICLES STEPS [DT]
//
// It solves the Vlasov-Poisson equations, in units where the plasma frequency, the Debye length and the thermal speed
// are 1. The density starts as 1 + RIPPLE * cos(WAVE_NUMBER * x), and Landau damping makes that wave die away.
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if __has_include(<optitrust.h>)
#include <optitrust.h>
#else // Contracts mean nothing to a compiler.
#define __modifies(resources)
#define __admitted()
#endif

#define PI 3.14159265358979323846
#define WAVE_NUMBER 0.5
#define RIPPLE 0.08
#define BOX (2 * PI / WAVE_NUMBER)
#define CHARGE (-1.0)
#define MASS 1.0
#define CORNERS 8
#define CHUNK_SIZE 256

static int grid;       // cells along each side: a power of two
static int cell_count; // grid * grid * grid
static double cell_width;
static double dt;
static int particle_count;

static void fail(const char *message) {
  fprintf(stderr, "pic: %s\n", message);
  exit(1);
}

// ---- Vectors

typedef struct {
  double x, y, z;
} vect;

static vect plus(vect a, vect b) { return (vect){a.x + b.x, a.y + b.y, a.z + b.z}; }

static vect times(double factor, vect v) { return (vect){factor * v.x, factor * v.y, factor * v.z}; }

// ---- Bags of particles

typedef struct {
  vect pos;
  vect speed;
} particle;

typedef struct chunk {
  struct chunk *next;
  int size; // never 0
  particle items[CHUNK_SIZE];
} chunk;

typedef struct {
  chunk *front;
} bag;

static chunk *new_chunk(chunk *next) {
  chunk *c = malloc(sizeof(chunk));
  if (c == NULL) fail("out of memory");
  c->next = next;
  c->size = 0;
  return c;
}

static void free_chunk(chunk *c) { free(c); }

static void bag_init(bag *b) { b->front = NULL; }

static void bag_push(bag *b, particle p) {
  if (b->front == NULL || b->front->size == CHUNK_SIZE) b->front = new_chunk(b->front);
  chunk *c = b->front;
  const int slot = c->size++;
  c->items[slot] = p;
}

// Moves all the particles of `from` to `into`.
static void bag_merge(bag *into, bag *from) {
  __modifies("into ~> Bag, from ~> Bag");
  __admitted();
  if (into->front != NULL) {
    chunk **end = &from->front;
    while (*end != NULL) end = &(*end)->next;
    *end = into->front;
  }
  into->front = from->front;
  from->front = NULL;
}

static void bag_clear(bag *b) {
  while (b->front != NULL) {
    chunk *c = b->front;
    b->front = c->next;
    free_chunk(c);
  }
}

typedef struct {
  chunk *current;
  int index;
} bag_iter;

static particle *bag_iter_get(bag_iter *it) { return it->current == NULL ? NULL : &it->current->items[it->index]; }

static particle *bag_iter_begin(bag_iter *it, bag *b) {
  it->current = b->front;
  it->index = 0;
  return bag_iter_get(it);
}

static particle *bag_iter_next(bag_iter *it) {
  it->index++;
  if (it->index == it->current->size) {
    it->current = it->current->next;
    it->index = 0;
  }
  return bag_iter_get(it);
}

// Two ways to visit the particles of a bag, in the same order.
void bag_for_each(bag *b, void visit(particle *)) {
  bag_iter it;
  for (particle *p = bag_iter_begin(&it, b); p != NULL; p = bag_iter_next(&it)) visit(p);
}

void bag_for_each_by_chunk(bag *b, void visit(particle *)) {
  for (chunk *c = b->front; c != NULL; c = c->next) {
    const int size = c->size;
    for (int i = 0; i < size; i++) visit(&c->items[i]);
  }
}

// ---- The grid. A cell has the number of the grid point at its lowest corner.

static int round_down(double a) { return (int)a - (a < (int)a); }

static int wrap(int i) { return (i % grid + grid) % grid; }

static double wrap_position(double a) { return a - BOX * floor(a / BOX); }

static int cell_at(int x, int y, int z) { return (wrap(x) * grid + wrap(y)) * grid + wrap(z); }

static int neighbour(int cell, int dx, int dy, int dz) {
  return cell_at(cell / grid / grid + dx, cell / grid % grid + dy, cell % grid + dz);
}

static int corner_of(int cell, int k) { return neighbour(cell, k / 4, k / 2 % 2, k % 2); }

// How far along its cell a position lies, from 0 to 1.
static double offset_in_cell(double a) { return a / cell_width - round_down(a / cell_width); }

typedef struct {
  double at[CORNERS];
} corner_numbers;

// Cloud in cell: a particle is a cube as large as a cell, and each corner has the share that lies nearest to it.
static corner_numbers corner_weights(vect pos) {
  const double rx = offset_in_cell(pos.x);
  const double ry = offset_in_cell(pos.y);
  const double rz = offset_in_cell(pos.z);
  corner_numbers share;
  share.at[0] = (1. - rx) * (1. - ry) * (1. - rz);
  share.at[1] = (1. - rx) * (1. - ry) * rz;
  share.at[2] = (1. - rx) * ry * (1. - rz);
  share.at[3] = (1. - rx) * ry * rz;
  share.at[4] = rx * (1. - ry) * (1. - rz);
  share.at[5] = rx * (1. - ry) * rz;
  share.at[6] = rx * ry * (1. - rz);
  share.at[7] = rx * ry * rz;
  return share;
}

// ---- The field

static vect *field; // at each grid point

static vect acceleration(const vect corner_field[CORNERS], vect pos) {
  const corner_numbers weights = corner_weights(pos);
  vect total = {0., 0., 0.};
  for (int k = 0; k < CORNERS; k++) total = plus(total, times(weights.at[k], corner_field[k]));
  return times(CHARGE / MASS, total);
}

typedef struct {
  double re, im;
} complex_number;

// The fast Fourier transform of `grid` numbers that lie `stride` apart. turns[j] is exp(±2 pi i j / grid).
static void transform_line(complex_number *line, int stride, const complex_number *turns) {
  for (int i = 1, reversed = 0; i < grid; i++) {
    int bit = grid / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed ^= bit;
    if (i < reversed) {
      const complex_number kept = line[i * stride];
      line[i * stride] = line[reversed * stride];
      line[reversed * stride] = kept;
    }
  }
  for (int half = 1, pace = grid / 2; half < grid; half *= 2, pace /= 2)
    for (int j = 0; j < half; j++)
      for (int i = j; i < grid; i += 2 * half) {
        const complex_number turn = turns[j * pace], a = line[i * stride], b = line[(i + half) * stride];
        const complex_number turned = {turn.re * b.re - turn.im * b.im, turn.re * b.im + turn.im * b.re};
        line[i * stride] = (complex_number){a.re + turned.re, a.im + turned.im};
        line[(i + half) * stride] = (complex_number){a.re - turned.re, a.im - turned.im};
      }
}

static void transform(complex_number *values, int sign) {
  complex_number turns[grid / 2];
  for (int j = 0; j < grid / 2; j++) turns[j] = (complex_number){cos(2 * PI * j / grid), sign * sin(2 * PI * j / grid)};
  for (int stride = 1; stride < cell_count; stride *= grid)
    for (int plane = 0; plane < cell_count; plane += stride * grid)
      for (int first = plane; first < plane + stride; first++) transform_line(&values[first], stride, turns);
}

static double squared_wave_number(int i) {
  const double k = 2 * PI / BOX * (i <= grid / 2 ? i : i - grid);
  return k * k;
}

// Solves Poisson's equation for the particles deposited at each grid point. The ions cancel their mean charge.
static void solve_field(const double *deposit) {
  complex_number *potential = malloc(cell_count * sizeof(complex_number));
  if (potential == NULL) fail("out of memory");
  for (int cell = 0; cell < cell_count; cell++)
    potential[cell] = (complex_number){CHARGE * (deposit[cell] * cell_count / particle_count - 1), 0};

  transform(potential, -1);
  for (int x = 0; x < grid; x++)
    for (int y = 0; y < grid; y++)
      for (int z = 0; z < grid; z++) {
        const double k2 = squared_wave_number(x) + squared_wave_number(y) + squared_wave_number(z);
        const double factor = k2 == 0 ? 0 : 1 / (k2 * cell_count);
        potential[(x * grid + y) * grid + z].re *= factor;
        potential[(x * grid + y) * grid + z].im *= factor;
      }
  transform(potential, 1);

  for (int x = 0; x < grid; x++)
    for (int y = 0; y < grid; y++)
      for (int z = 0; z < grid; z++) {
        const vect drop = {potential[cell_at(x - 1, y, z)].re - potential[cell_at(x + 1, y, z)].re,
                           potential[cell_at(x, y - 1, z)].re - potential[cell_at(x, y + 1, z)].re,
                           potential[cell_at(x, y, z - 1)].re - potential[cell_at(x, y, z + 1)].re};
        field[(x * grid + y) * grid + z] = times(0.5 / cell_width, drop);
      }
  free(potential);
}

static double field_energy(void) {
  double sum = 0;
  for (int cell = 0; cell < cell_count; cell++)
    sum += field[cell].x * field[cell].x + field[cell].y * field[cell].y + field[cell].z * field[cell].z;
  return sum / 2 * cell_width * cell_width * cell_width;
}

// ---- The particles

static bag *bags; // for each cell, the particles in it

// Puts a particle at `pos`, and in the bag of the cell there, and deposits it on the corners of that cell.
static void place(particle *p, vect pos, bag *into, double *deposit) {
  const int toX = round_down(pos.x / cell_width);
  const int toY = round_down(pos.y / cell_width);
  const int toZ = round_down(pos.z / cell_width);
  const int target = cell_at(toX, toY, toZ);
  p->pos = pos;
  bag_push(&into[target], *p);
  const corner_numbers shares = corner_weights(p->pos);
  for (int k = 0; k < CORNERS; k++) deposit[corner_of(target, k)] += shares.at[k];
}

// Halton's sequence fills (0, 1) more evenly than random numbers do, so the run starts with less noise.
static double halton(int n, int base) {
  long mirrored = 0, power = 1;
  for (; n > 0; n /= base, power *= base) mirrored = mirrored * base + n % base;
  return (double)mirrored / power;
}

static void create_particles(void) {
  double *deposit = calloc(cell_count, sizeof(double));
  if (deposit == NULL) fail("out of memory");
  for (int n = 1; n <= particle_count; n++) {
    // Newton's method inverts the integral of the density.
    const double uniform = BOX * halton(n, 2);
    double x = uniform;
    for (int round = 0; round < 3; round++)
      x -= (x + RIPPLE / WAVE_NUMBER * sin(WAVE_NUMBER * x) - uniform) / (1 + RIPPLE * cos(WAVE_NUMBER * x));
    // Box and Muller's method gives normal speeds.
    const double radius = sqrt(-2 * log(halton(n, 3))), angle = 2 * PI * halton(n, 5);
    const double along_z = sqrt(-2 * log(halton(n, 7))) * cos(2 * PI * halton(n, 11));
    particle p = {{0, 0, 0}, {radius * cos(angle), radius * sin(angle), along_z}};
    place(&p, (vect){x, BOX * halton(n, 13), BOX * halton(n, 17)}, bags, deposit);
  }
  solve_field(deposit);
  free(deposit);
}

// Leap-frog keeps the speeds half a step behind the positions.
static void start_leap_frog(void) {
  for (int cell = 0; cell < grid * grid * grid; cell++) {
    vect corner_field[CORNERS];
    for (int k = 0; k < CORNERS; k++) corner_field[k] = field[corner_of(cell, k)];
    bag_iter it;
    for (particle *p = bag_iter_begin(&it, &bags[cell]); p != NULL; p = bag_iter_next(&it))
      p->speed = plus(p->speed, times(-dt / 2, acceleration(corner_field, p->pos)));
  }
}

static void step(void) {
  double *deposit = calloc(cell_count, sizeof(double));
  if (deposit == NULL) fail("out of memory");
  bag *next = malloc(cell_count * sizeof(bag));
  if (next == NULL) fail("out of memory");
  for (int cell = 0; cell < cell_count; cell++) bag_init(&next[cell]);

  for (int cell = 0; cell < grid * grid * grid; cell++) {
    vect corner_field[CORNERS];
    for (int k = 0; k < CORNERS; k++) corner_field[k] = field[corner_of(cell, k)];
    bag_iter it;
    for (particle *p = bag_iter_begin(&it, &bags[cell]); p != NULL; p = bag_iter_next(&it)) {
      p->speed = plus(p->speed, times(dt, acceleration(corner_field, p->pos)));
      const vect moved = plus(p->pos, times(dt, p->speed));
      place(p, (vect){wrap_position(moved.x), wrap_position(moved.y), wrap_position(moved.z)}, next, deposit);
    }
    bag_clear(&bags[cell]);
  }

  for (int cell = 0; cell < cell_count; cell++) bag_merge(&bags[cell], &next[cell]);
  solve_field(deposit);
  free(next);
  free(deposit);
}

static int count_particles(void) {
  int count = 0;
  for (int cell = 0; cell < cell_count; cell++)
    for (const chunk *c = bags[cell].front; c != NULL; c = c->next) count += c->size;
  return count;
}

// ---- The program

static double argument(const char *text, double least, double most, const char *complaint) {
  char *end;
  const double value = strtod(text, &end);
  if (end == text || *end != '\0' || !(least <= value && value <= most)) fail(complaint);
  return value;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 4 && argc != 5) fail("usage: pic GRID PARTICLES STEPS [DT]");
  const char *bad_grid = "GRID must be a power of two from 2 to 256";
  grid = (int)argument(argv[1], 2, 256, bad_grid);
  if (grid & (grid - 1)) fail(bad_grid);
  particle_count = (int)argument(argv[2], 1, 2e9, "PARTICLES must be from 1 to 2e9");
  const int steps = (int)argument(argv[3], 1, 1e9, "STEPS must be from 1 to 1e9");
  dt = argc == 5 ? argument(argv[4], 1e-6, 1.9, "DT must be from 1e-6 to 1.9: leap-frog is unstable from 2 on") : 0.1;
  cell_count = grid * grid * grid;
  cell_width = BOX / grid;

  field = malloc(cell_count * sizeof(vect));
  bags = malloc(cell_count * sizeof(bag));
  if (field == NULL || bags == NULL) fail("out of memory");
  for (int cell = 0; cell < cell_count; cell++) bag_init(&bags[cell]);
  create_particles();
  start_leap_frog();

  const double start = seconds();
  for (int n = 0; n < steps; n++) {
    step();
    printf("%.16e\n", field_energy());
  }
  const double elapsed = seconds() - start;
  if (count_particles() != particle_count) fail("particles were lost");
  printf("%.0f particles per second\n", (double)particle_count * steps / elapsed);

  for (int cell = 0; cell < cell_count; cell++) bag_clear(&bags[cell]);
  free(bags);
  free(field);
  return 0;
}
