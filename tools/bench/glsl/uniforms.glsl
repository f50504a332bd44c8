// Stands before every shader here. It is all that differs between the two sides: each has its quickest uniforms.
#ifdef VULKAN
layout(binding = 0) uniform Object { mat4 clip_from_object; mat4 normal_from_object; };
layout(binding = 1) uniform Material { vec4 base_color; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
#else
layout(location = 0) uniform mat4 clip_from_object;
layout(location = 1) uniform mat4 normal_from_object;
layout(location = 2) uniform vec4 base_color;
uniform sampler2D base_map;
#endif
