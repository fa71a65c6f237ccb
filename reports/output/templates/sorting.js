// Makes each heading of a sortable table a button. Without this, the table is whole and in its first order.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.onclick = () => {
      const [first, second] = column ? ["descending", "ascending"] : ["ascending", "descending"];
      const order = heading.ariaSort === first ? second : first, sign = order === "ascending" ? 1 : -1;
      headings.forEach((other) => (other.ariaSort = other === heading ? order : null));
      const text = (row) => row.cells[column].textContent;
      const number = (row) => parseFloat(text(row).replaceAll(",", ""));
      const compare = column
        ? (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0
        : (a, b) => sign * text(a).localeCompare(text(b));
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
    };
  });
}
