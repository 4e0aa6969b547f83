// script: Variable.inline([cVarDef("few")])
// shows: \(unsigned\)
struct Flags { unsigned few : 3; };
long kernel(Flags flags) {
  const auto few = flags.few;
  return few - 8;
}
