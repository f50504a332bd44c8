/* A model, as every reader delivers it: checked, triangulated, with normals, and with its node tree flattened
 * into placements. It is plain host data that knows no device, so one model serves any number of set-ups. */
#ifndef TBDR_MODEL_MODEL_H
#define TBDR_MODEL_MODEL_H

#include <tbdr/resource.h>

#define MODEL_NONE UINT32_MAX

enum { MODEL_MESSAGE_BYTES = 1024, MODEL_NAME_BYTES = 64, MODEL_UV_SETS = 4, MODEL_MAX_WARNINGS = 32 };

/* Each is checked before the memory that it bounds is allocated. */
typedef struct model_limits {
    uint32_t vertices;   /* stored, over all parts; also the most corners of triangles, lines and points */
    uint32_t placements; /* parts times the nodes and instances that show them */
    uint32_t materials;
    uint32_t node_depth;
    uint32_t polygon_corners;
    uint32_t image_side;
    uint64_t image_texels; /* over all images */
} model_limits;

extern const model_limits model_default_limits;

/* Three rows of an affine transform: the fourth column is the translation. */
typedef struct model_transform {
    float rows[3][4];
} model_transform;

typedef struct model_bounds {
    float min[3];
    float max[3];
} model_bounds;

typedef struct model_image {
    char name[MODEL_NAME_BYTES];
    uint32_t width;
    uint32_t height;
    uint8_t *rgba; /* top row first; null if the image could not be read */
} model_image;

typedef enum model_map_kind {
    MODEL_MAP_BASE,
    MODEL_MAP_METALLIC_ROUGHNESS,
    MODEL_MAP_NORMAL,
    MODEL_MAP_OCCLUSION,
    MODEL_MAP_EMISSIVE,
    MODEL_MAP_COUNT
} model_map_kind;

typedef struct model_map {
    uint32_t image; /* MODEL_NONE where the material has no such map, or it could not be read */
    uint32_t uv_set;
    float uv_transform[2][3];
    tbdr_sampler_desc sampler;
} model_map;

/* In the order of drawing. */
typedef enum model_alpha_mode { MODEL_OPAQUE, MODEL_MASKED, MODEL_BLENDED } model_alpha_mode;

/* glTF's metallic-roughness material. Colours are linear. */
typedef struct model_material {
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    model_alpha_mode alpha_mode;
    bool double_sided;
    bool unlit;
    model_map maps[MODEL_MAP_COUNT];
} model_material;

/* Indexed triangles, lines or points with one material. Every vertex is used. Absent attributes are null. */
typedef struct model_part {
    uint32_t corners_per_primitive; /* 3, 2 or 1 */
    uint32_t material;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t *indices;
    float (*positions)[3];
    float (*normals)[3]; /* triangles always have them; none is zero */
    float (*tangents)[4];
    float (*uvs[MODEL_UV_SETS])[2]; /* the origin is the image's top left corner */
    uint16_t (*colors)[4];          /* linear; 65535 is 1 */
    bool normals_follow_winding;    /* so a back face is lit with the opposite normal */
    model_bounds bounds;
} model_part;

typedef struct model_placement {
    uint32_t part;
    bool instanced; /* the file asks for it to be drawn together with its neighbours of the same part */
    model_transform world_from_part;
} model_placement;

typedef struct model_camera {
    bool present;
    bool orthographic;
    float eye[3];
    float forward[3];
    float up[3];
    float fov_radians; /* vertical */
    float half_height; /* of an orthographic view */
    float near_distance;
    float far_distance; /* zero if the file gives none */
} model_camera;

typedef struct model {
    model_part *parts;
    model_material *materials;
    model_image *images;
    model_placement *placements;
    uint32_t part_count;
    uint32_t material_count;
    uint32_t image_count;
    uint32_t placement_count;
    model_camera camera;
    model_bounds bounds;
    double origin[3]; /* taken from the file's coordinates, where they are too large for floats to resolve */
    uint64_t triangle_count; /* over all placements */
    char *warnings[MODEL_MAX_WARNINGS];
    uint32_t warning_count;
} model;

/* The file, the line or offset, and the cause. */
typedef struct model_error {
    char message[MODEL_MESSAGE_BYTES];
} model_error;

/* Reads a glTF, GLB, OBJ, PLY or STL file, and the files that it names. The content decides the format, and
 * the extension only where the content cannot. Returns null on failure. */
model *model_load(const char *path, model_error *error);

/* The same from memory, under the caller's limits. `name` stands for the path. No other file is opened. */
model *model_load_memory(const char *name, const void *data, size_t size_bytes, const model_limits *limits,
                         model_error *error);

/* Null is allowed. */
void model_free(model *loaded);

#endif
