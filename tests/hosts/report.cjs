// Opens a report in Chromium, uses its filters, and prints what was seen.
const [modules, browser, url, words] = process.argv.slice(2);
const { chromium } = require(`${modules}/playwright-core`);

(async () => {
  const running = await chromium.launch({ executablePath: browser });
  const page = await running.newPage();
  const seen = { problems: [] };
  page.on("pageerror", (error) => seen.problems.push(String(error)));
  page.on("dialog", (dialog) => seen.problems.push(dialog.message()));
  page.on("request", (it) => it.url() === url || seen.problems.push(it.url()));
  await page.goto(url);
  const names = () => page.locator("details:not([hidden]) strong").allTextContents();
  seen.all = await names();
  await page.selectOption("#cause", "failed");
  seen.failed = await names();
  await page.fill("#words", words);
  seen.found = await names();
  seen.text = await page.locator("details:not([hidden])").first().innerText();
  // How many pixels of each picture are red, and where.
  seen.pictures = await page.evaluate(async () => {
    const colours = [];
    for (const image of document.querySelectorAll("details:not([hidden]) img")) {
      image.loading = "eager";
      await image.decode();
      const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
      canvas.getContext("2d").drawImage(image, 0, 0);
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const drawn = [];
      for (let at = 0; at < data.length; at += 4) {
        if (data[at] > data[at + 2] + 40) drawn.push([(at / 4) % canvas.width, at / 4 / canvas.width]);
      }
      const mean = (axis) => drawn.reduce((sum, it) => sum + it[axis], 0) / drawn.length;
      colours.push({ red: drawn.length, x: mean(0), y: mean(1) });
    }
    return colours;
  });
  console.log(JSON.stringify(seen));
  await running.close();
})();
