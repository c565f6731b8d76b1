import { colour } from "./colours.ts";
import type { Drawing } from "./types";

export function Picture({ drawing: { title, caption, bounds, shapes } }: { drawing: Drawing }) {
  const [left, bottom, right, top] = bounds;
  const labels = [...new Set(shapes.map(({ label }) => label))];
  return (
    <figure class="lab-picture">
      <h3>{title}</h3>
      <svg viewBox={`${left} ${-top} ${right - left} ${top - bottom}`} role="img" aria-label={title}>
        {/* A drawing's y points up. */}
        <g transform="scale(1 -1)">
          {shapes.map((shape, index) => {
            const stroke = colour(labels.indexOf(shape.label));
            if ("radius" in shape) {
              const style = { stroke, fill: shape.filled ? stroke : "none" };
              return <circle key={index} cx={shape.x} cy={shape.y} r={shape.radius} style={style} />;
            }
            const points = shape.x.map((x, at) => `${x},${shape.y[at]}`).join(" ");
            return <polyline key={index} points={points} style={{ stroke, fill: "none" }} />;
          })}
        </g>
      </svg>
      <figcaption>
        <div class="row">
          {labels.map((label, index) => (
            <span key={label}>
              <span class="lab-swatch" style={{ background: colour(index) }} />
              {label}
            </span>
          ))}
        </div>
        {caption}
      </figcaption>
    </figure>
  );
}
