// script: Variable.local_name([cVarDef("k")], var="total")
// shows: total = total_local;
int total;
int kernel(int n) {
  total = n & 7;
  for (int rounds = 0, k = total++; k; k /= 2) total += ++rounds;
  return total;
}
