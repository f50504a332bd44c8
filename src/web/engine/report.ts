/* The JSON report, as docs/report.md describes it. Only the keys that pages use have types of their own. */

export interface Traffic {
    read_bytes: number;
    write_bytes: number;
}

export interface Dram extends Traffic {
    streams: Record<string, Traffic>;
}

export interface Slots {
    issued: number;
    used_slots: number;
    total_slots: number;
}

export interface Attachment extends Traffic {
    label: string;
    role: "color" | "depth" | "stencil" | "resolve" | "earlier";
    format: string;
    samples: number;
    transient: boolean;
    read_only: boolean;
    load: "clear" | "load";
    store: "store" | "discard";
}

export interface Shader {
    name: string;
    stage: string;
    registers: number;
    by_width: Record<"8" | "16" | "32" | "64", Slots>;
}

export interface Pass {
    label: string;
    kind: "render" | "compute" | "copy";
    dram: Dram;
    attachments: Attachment[];
    shaders: Shader[];
    lanes: Record<"vertex" | "fragment" | "compute", Slots & { groups: number; helper_slots: number }>;
    [key: string]: unknown;
}

export interface Advice {
    id: string;
    pass: string;
    attachment: string | null;
    message: string;
    saves_bytes: number;
    options: string[];
}

export interface Report {
    scene: string;
    device: string;
    arch: string;
    width: number;
    height: number;
    fps: number;
    frame: number;
    warnings: string[];
    dram: Dram;
    passes: Pass[];
    advice: Advice[];
    [key: string]: unknown;
}
