import { mount } from "../shell/Shell.tsx";
import { Workspace } from "../workspace/Workspace.tsx";
import { type ProblemPage, pageData } from "./data.ts";

mount(<Workspace problem={pageData<ProblemPage>()} />);
