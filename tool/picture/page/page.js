// The filters, and drawing each figure once it comes near the screen or the keyboard.

function setUpFilters(form) {
  const findings = [...document.querySelectorAll('article')];
  const selects = [...form.querySelectorAll('select')];
  const apply = () => {
    for (const finding of findings)
      finding.hidden = selects.some(({name, value}) => value && finding.dataset[name] !== value);
    const shown = findings.filter(finding => !finding.hidden).length;
    form.querySelector('output').value = `${shown} of ${counted(findings.length, 'finding')}`;
  };
  form.addEventListener('change', apply);
  form.hidden = false;
  apply();
}

function draw(figure) {
  const data = figure.querySelector('script');
  if (!data) return;
  const picture = readPicture(data.textContent);
  data.remove();
  if (picture.overview)
    new Figure(figure, picture);
  else
    drawLaunch(figure, picture);
}

function setUpFigures(figures) {
  definePatterns();
  const observer = new IntersectionObserver(
      entries => entries.filter(entry => entry.isIntersecting).forEach(entry => draw(entry.target)),
      {rootMargin: '100%'});
  for (const figure of figures) {
    observer.observe(figure);
    figure.closest('article').addEventListener('focusin', () => draw(figure));
  }
  addEventListener('beforeprint', () => figures.forEach(draw));
}

document.querySelectorAll('#filters').forEach(setUpFilters);
setUpFigures(document.querySelectorAll('figure'));
