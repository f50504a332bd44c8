/* Small glTF files around one unit square. */
#ifndef TESTS_APP_SUPPORT_MODEL_GLTF_H
#define TESTS_APP_SUPPORT_MODEL_GLTF_H

/* Writes a file whose JSON is the formatted members, with ' for ", and returns its path. It has these
 * accessors of four elements, and `more_accessors` after them, each with a leading comma: 0  the corners of a
 * square from -1 to 1, as a strip that faces +z 1  their normals, all (0.6, 0, 0.8) 2  their texture
 * coordinates 3  their tangents, all (0.8, 0, -0.6, 1) 4  all (1, 0, 0, 0), in bytes View 0 is the whole
 * buffer; accessor 4 starts at its offset 192, and the bytes 0 to 7 follow at 208. */
const char *square_gltf(const char *more_accessors, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A primitive of the square, open for more members. */
#define SQUARE "{'mode':5,'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2}"

#endif
