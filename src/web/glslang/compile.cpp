// glslang as a module of its own, which a page fetches only once it meets GLSL. It does what glslangValidator
// does with the options of src/app/native/glslang.c. An instance compiles one text, and frees nothing.
#include <SPIRV/GlslangToSpv.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <cstdint>
#include <string>
#include <vector>

// engine/glsl.ts reads this.
struct compiled {
    const void *spirv;
    size_t spirv_bytes;
    const void *log;
    size_t log_bytes;
};

static void set_up(glslang::TShader &shader, EShLanguage language, bool assigns_locations) {
    constexpr int VULKAN_GLSL_VERSION = 100;
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(assigns_locations);
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, VULKAN_GLSL_VERSION);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setEnvInputVulkanRulesRelaxed();
}

// `stage` is a tbdr_stage.
extern "C" __attribute__((export_name("compile"))) const compiled *compile(const char *text, uint32_t stage,
                                                                           bool assigns_locations) {
    constexpr int DEFAULT_VERSION = 100;
    static const EShLanguage languages[] = {EShLangVertex, EShLangFragment, EShLangCompute};
    static const char *const names[] = {"shader.vert", "shader.frag", "shader.comp"};
    static std::vector<unsigned> spirv;
    static std::string log;
    static compiled result;

    glslang::InitializeProcess();
    glslang::TShader &shader = *new glslang::TShader(languages[stage]);
    glslang::TProgram &program = *new glslang::TProgram;
    shader.setStringsWithLengthsAndNames(&text, nullptr, &names[stage], 1);
    set_up(shader, languages[stage], assigns_locations);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): its values are flags
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo);
    const bool parsed = shader.parse(GetDefaultResources(), DEFAULT_VERSION, false, rules);
    program.addShader(&shader);
    const bool linked = program.link(rules) && program.mapIO();
    log = std::string(shader.getInfoLog()) + "\n" + program.getInfoLog() + "\n";
    if (parsed && linked) {
        spv::SpvBuildLogger logger;
        glslang::SpvOptions options;
        options.generateDebugInfo = true;
        glslang::GlslangToSpv(*program.getIntermediate(languages[stage]), spirv, &logger, &options);
        log += logger.getAllMessages();
    }
    result = {spirv.data(), spirv.size() * sizeof spirv[0], log.data(), log.size()};
    return &result;
}
