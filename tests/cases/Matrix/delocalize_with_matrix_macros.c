// flags: --fp relaxed
// script: Matrix.delocalize("deposit", [cFor("idCell")], into="depositCorners", acc="sum", ops=(0.0, "+"), dim="nbCorners", index="idCorner", indices=["idCell"], alloc_instr=[cVarDef("deposit")])
// script: Specialize.any("k", [cAny])
// script: Function.insert("static int bij(int nbCorners, int nbCells, int idCorner, int idCell) { return MINDEX2(nbCells, nbCorners, (idCell + nbCells - idCorner) % nbCells, idCorner); }", [tBefore, cFunDef("main")])
// script: Matrix.biject("bij", [cVarDef("depositCorners")], trust="x")
// shows: bij\(nbCorners, nbCells, k,\s+MINDEX1
// lacks: else
#include <optitrust.h>
#include <stdio.h>
const int nbCells = 12;
const int nbCorners = 8;
const int nbSteps = 3;
typedef struct { int v[8]; } int_nbCorners;
int_nbCorners indicesOfCorners(int idCell) {
  int_nbCorners r;
  for (int k = 0; k < 8; k++) r.v[k] = (idCell + k) % nbCells;
  return r;
}
int nbParticlesInCell(int idCell) { return idCell % 5; }
int computeParticleDestination(int idCell, int i) { return (idCell * 7 + i) % nbCells; }
int main(void) {
  double* deposit = (double*)MALLOC1(nbCells, sizeof(double));
  for (int c = 0; c < nbCells; c++) deposit[c] = c;
  for (int idStep = 0; idStep < nbSteps; idStep++) {
    for (int idCell = 0; idCell < nbCells; idCell++) {
      const int nb = nbParticlesInCell(idCell);
      for (int i = 0; i < nb; i++) {
        const int idCell2 = computeParticleDestination(idCell, i);
        for (int k = 0; k < 8; k++) {
          deposit[MINDEX1(nbCells, indicesOfCorners(idCell2).v[k])] += 1.;
        }
      }
    }
    for (int c = 0; c < nbCells; c++) printf("%g\n", deposit[c]);
  }
  MFREE(deposit);
}
