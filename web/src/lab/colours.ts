const COUNT = 6;

/** The custom property, in lab.css, that holds the colour of the method or shape at `index`. */
export function colourProperty(index: number): string {
  return `--series-${index % COUNT}`;
}

export function colour(index: number): string {
  return `var(${colourProperty(index)})`;
}
