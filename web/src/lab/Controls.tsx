/** The choices that a student makes before a run. */

import { colour } from "./colours.ts";
import type { Control, Method, Solutions } from "./types";

export function unsolved(method: Method, solutions: Solutions) {
  return method.problems.flatMap((slug) => (solutions[slug]?.code === null ? [solutions[slug]] : []));
}

interface MethodsProps {
  methods: Method[];
  solutions: Solutions;
  chosen: string[];
  onToggle: (id: string) => void;
}

export function Methods({ methods, solutions, chosen, onToggle }: MethodsProps) {
  return (
    <fieldset class="lab-methods">
      <legend>Methods</legend>
      {methods.map((method, index) => {
        const needs = unsolved(method, solutions);
        return (
          <div key={method.id} class={needs.length > 0 ? "locked" : ""}>
            <label>
              <input
                type="checkbox"
                style={{ accentColor: colour(index) }}
                checked={chosen.includes(method.id)}
                disabled={needs.length > 0}
                onChange={() => onToggle(method.id)}
              />
              {method.label}
            </label>
            {needs.length > 0 && (
              <small>
                First solve{" "}
                {needs.map(({ title, href }, position) => (
                  <span key={href}>
                    {position > 0 && ", "}
                    <a href={href}>{title}</a>
                  </span>
                ))}
              </small>
            )}
          </div>
        );
      })}
    </fieldset>
  );
}

interface FieldProps {
  control: Control;
  value: string | undefined;
  onChange: (value: string) => void;
}

export function Field({ control, value, onChange }: FieldProps) {
  const id = `lab-control-${control.name}`;
  const shared = { id, value, "aria-describedby": `${id}-help` };
  return (
    <div class="lab-field">
      <label for={id}>{control.label}</label>
      {control.kind === "choice" ? (
        <select {...shared} onChange={(event) => onChange(event.currentTarget.value)}>
          {control.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          type="number"
          required
          min={control.min ?? undefined}
          max={control.max ?? undefined}
          step={control.kind === "integer" ? 1 : "any"}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
      <small id={`${id}-help`}>{control.help}</small>
    </div>
  );
}
