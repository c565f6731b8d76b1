/** A step's variables, with what changed marked. */

import type { ComponentChild } from "preact";
import type { Part, Snapshot, Value } from "./recording.ts";
import { brief, count } from "./wording.ts";

/** A name and a value of at most this many characters can share a row with another. */
const SHORT = 26;
const NON_FINITE = /^-?(nan|inf)$/;

export function holdsNonFinite(described: object): boolean {
  const holds = ([key, part]: [string, unknown]) =>
    key === "text" ? NON_FINITE.test(String(part)) : part instanceof Object && holdsNonFinite(part);
  return Object.entries(described).some(holds);
}

export function Variables({ snapshot, verb }: { snapshot: Snapshot; verb: string }) {
  const { locals, globals, omitted, returned } = snapshot;
  return (
    <>
      <ul class="values">
        {returned && <Row name={verb} value={returned} isResult />}
        {locals.map(([name, value]) => (
          <Row key={name} name={name} value={value} />
        ))}
        {globals.map(([name, value]) => (
          <Row key={name} name={name} value={value} isGlobal />
        ))}
      </ul>
      {omitted > 0 && <p class="muted">{count(omitted)} more variables are left out.</p>}
      {!returned && locals.length + globals.length === 0 && <p class="muted">No variables yet.</p>}
    </>
  );
}

function typeOf({ type, shape, dtype, size }: Value): string | undefined {
  if (shape) return `${type === "ndarray" ? "array" : type} ${shape} ${dtype}`;
  return size === undefined ? type : `${type} of ${count(size)}`;
}

interface RowProps {
  name: string;
  value: Value;
  isResult?: boolean;
  isGlobal?: boolean;
}

/** A small tuple reads best as it is written, unless it has marks to show. */
function shortTuple(value: Value): string | undefined {
  const isPlain = value.type === "tuple" && !value.items?.some((part) => part?.[1].changed);
  return isPlain && brief(value).startsWith("(") ? brief(value) : undefined;
}

function Row({ name, value, isResult, isGlobal }: RowProps) {
  const { attributes = [], rows, changed, was, changes, sampled } = value;
  const text = value.text ?? shortTuple(value);
  const items = text === undefined ? (value.items ?? []) : [];
  const isFlat = items.every((part) => !part || (part[1].text !== undefined && !part[1].shape));
  const inner = [...attributes, ...(isFlat ? [] : items)];
  const isShort = text !== undefined && name.length + text.length <= SHORT;
  return (
    <li data-name={name} class={isResult ? "result" : isShort ? "short" : undefined}>
      <div class="value" data-changed={changed || undefined}>
        <span class="name">{name}</span>
        {text !== undefined && <Text text={text} />}
        <span class="type">
          {typeOf(value)}
          {isGlobal && ", global"}
        </span>
        {changed && <span class="change">{was === undefined ? "new" : `was ${was}`}</span>}
        {changes && <span class="change">{count(changes)} changed</span>}
        {sampled && <span class="type">too large to compare in full</span>}
      </div>
      {isFlat && items.length > 0 && <Cells items={items} />}
      {rows && <Table rows={rows} name={name} />}
      {inner.length > 0 && (
        <ul class="values">
          {inner.map((part, index) =>
            part ? (
              <Row key={part[0] || index} name={(isResult ? "" : name) + part[0]} value={part[1]} />
            ) : (
              <li key={index}>…</li>
            ),
          )}
        </ul>
      )}
    </li>
  );
}

function Text({ text }: { text: string }) {
  return <span class={NON_FINITE.test(text) ? "text non-finite" : "text"}>{text}</span>;
}

const unbracketed = (label: string) => label.replace(/^\[|\]$/g, "");

function Element({ value: { text = "", changed, was } }: { value: Value }) {
  return (
    <>
      <Text text={text} />
      {changed && (
        <span class="was">
          <span class="visually-hidden">{was === undefined ? "new" : "was"} </span>
          {was !== undefined && <s>{was}</s>}
        </span>
      )}
    </>
  );
}

/** A list, a dict, a set or a row of numbers: each value under its index or key. */
function Cells({ items }: { items: Part[] }) {
  return (
    <ul class="cells">
      {items.map((part, index) => (
        <li key={index} data-changed={part?.[1].changed || undefined} class={part ? undefined : "gap"}>
          {part?.[0] && <span class="index">{unbracketed(part[0])}</span>}
          {part ? <Element value={part[1]} /> : "…"}
        </li>
      ))}
    </ul>
  );
}

function Table({ rows, name }: { rows: Part[]; name: string }) {
  const columns = rows[0]?.[1].items ?? [];
  const heading = (part: Part): ComponentChild => (part ? unbracketed(part[0]) : "…");
  return (
    <table class="elements" aria-label={name}>
      <thead>
        <tr>
          <td />
          {columns.map((part, index) => (
            <th key={index} scope="col">
              {heading(part)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            <th scope="row">{heading(row)}</th>
            {(row?.[1].items ?? columns.map(() => null)).map((part, column) => (
              <td key={column} data-changed={part?.[1].changed || undefined} class={part ? undefined : "gap"}>
                {part ? <Element value={part[1]} /> : "…"}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
