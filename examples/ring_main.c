/* Makes ring.c a program of its own, with every command of tbdr and the viewer. */
#include <tbdr/app.h>

extern const tbdr_scene scene;

int main(int argc, char **argv) { return tbdr_main(argc, argv, (const tbdr_scene *[]){&scene}, 1); }
