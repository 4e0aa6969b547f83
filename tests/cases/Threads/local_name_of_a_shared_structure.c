// script: Variable.local_name([cFor("i")], var="counts")
// expect: refuse
// says: would be stored whole
struct { int mine, theirs; } counts;
void kernel(int n) {
  for (int i = 0; i < n; i++) counts.mine += i;
}
