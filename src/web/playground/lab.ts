/* A lab as a project. The program hands out its files and grades them, as it does on a desktop. */
import { type Engine, errorOf, type RunOptions } from "../engine/engine.ts";
import { findEntry } from "./catalog.ts";
import { type Lab, newProject, type Project, type ProjectFiles, textOf } from "./project.ts";
import { contentsOf } from "./text.ts";

export const HANDOUT = "README.md";
export const ANSWERS = "answers.ini";
const FRAME_FILE = "frame.ini";

/** A submission in `lab check`'s JSON. */
export interface Grade {
    status: string;
    score: number;
    max_score: number;
    width: number;
    height: number;
    scene_seed: number;
    output?: string;
    tests: { name: string; kind: string; status: string; score: number; max_score: number; output: string }[];
}

export const isHandout = (name: string): boolean => name === HANDOUT || name === "picture.png";

/** The checker has its own copy of these, so a change to one would only mislead. */
export const belongsToLab = (name: string): boolean =>
    isHandout(name) || /^(inputs\.ini$|lab[._])/.test(name);

const studentOption = (student: string): string[] => (student ? ["--student", student] : []);

/** A class is graded by the names of its folders. */
export const folderOf = ({ name, student }: Lab): string => student || name;

export const titleOf = (title: string, student: string): string =>
    student ? `${title} (${student})` : title;

export async function handOut({ name, student }: Lab, engine: Engine, options: RunOptions): Promise<Project> {
    if (/[\\/]|^[-.]/.test(student))
        throw new Error(
            "Your name will name a folder, so it cannot hold / or \\, nor begin with a dot or a dash.",
        );
    const entry = await findEntry("labs", name);
    const made = await engine.run(["lab", "new", entry.name, "lab", ...studentOption(student)], options);
    if (made.status !== 0) throw new Error(errorOf(made.stderr).replace(/^--student: g/, "G"));
    const files: ProjectFiles = new Map();
    for (const [path, bytes] of made.files) files.set(path.replace("lab/", ""), contentsOf(path, bytes));
    const project = newProject(titleOf(entry.title, student), files, entry.settings);
    return { ...project, scene: FRAME_FILE, lab: { name: entry.name, student } };
}

/** The lab that these files are a submission to, if their answer sheet names one. */
export function labOf(files: ProjectFiles): Lab | undefined {
    const sheet = textOf(files, ANSWERS);
    const name = /^[ \t]*lab[ \t]*=[ \t]*"?([\w-]+)/im.exec(sheet)?.[1];
    const [, quoted, bare] = /^[ \t]*student[ \t]*=[ \t]*(?:"([^"\n]*)"|([^;#\n]*))/im.exec(sheet) ?? [];
    return name && files.has(FRAME_FILE) ? { name, student: (quoted ?? bare ?? "").trim() } : undefined;
}

/** The student's own files, with the lab's as it hands them out. */
export function withOwnFiles(handedOut: Project, own: ProjectFiles): Project {
    const files = new Map([
        ...[...own].filter(([name]) => !belongsToLab(name)),
        ...[...handedOut.files].filter(([name]) => belongsToLab(name)),
    ]);
    return { ...handedOut, files };
}

/** What a link to a lab holds: the scene, but not the student's name or answers. */
export function withoutStudent(project: Project): Project {
    if (!project.lab) return project;
    const files = new Map([...project.files].filter(([name]) => !isHandout(name) && !/^answers/.test(name)));
    return { ...project, title: `${project.lab.name} lab`, files, lab: undefined };
}

/** An empty seed checks the handout's scene. */
export async function grade(lab: Lab, seed: string, engine: Engine, options: RunOptions): Promise<Grade> {
    const args = ["lab", "check", ".", "--lab", lab.name, "--json", "-", ...studentOption(lab.student)];
    const { stdout, stderr } = await engine.run(seed ? [...args, "--seed", seed] : args, options);
    const graded = stdout ? (JSON.parse(stdout) as { submissions: Grade[] }).submissions[0] : undefined;
    if (!graded) throw new Error(errorOf(stderr));
    return graded;
}
