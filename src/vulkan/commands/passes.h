/* The commands of a render pass, which pass_commands.c records and passes.c runs. */
#ifndef TBDR_VULKAN_PASSES_H
#define TBDR_VULKAN_PASSES_H

#include "vulkan/commands/executor.h"

typedef struct clear_command {
    VkClearAttachment what;
    VkClearRect where;
} clear_command;

command_function run_begin_pass; /* takes a pass_instance */
command_function run_next_subpass;
command_function run_end_pass;
command_function run_clear_attachment; /* takes a clear_command */

#endif
