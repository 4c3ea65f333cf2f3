import shutil
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

from tests.picture.running import DATA, run_tool

MARKUP = "</script><img src=x onerror=alert(1)><!-- &amp; \"'"
ODD_FILE = "<b>&\"'.cu"
ODD_SOURCE = f"""__global__ void odd(float *out) {{ out[threadIdx.x] = 0; }} // {MARKUP}
__global__ void unseen();
__global__ void unlaunched(float *sum, const float *in) {{ *sum += in[threadIdx.x]; }}
int main() {{
  float *out;
  cudaMalloc(&out, 4);
  odd<<<1, 2>>>(out);
  odd<<<1, 2000>>>(out);
  unseen<<<1, 1>>>();
}}
"""


def start_chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    # No name resolves, so neither the page nor the browser can reach a network.
    for flag in ["headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_argument("--window-size=1200,1000")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = shutil.which("chromedriver")
    assert driver, "chromedriver is not installed; ./dev test installs it"
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


class Page(unittest.TestCase):
    browser: webdriver.Chrome
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name in ["missing-guard", "flat-index", "truncated-grid", "small-launches"]:
            shutil.copy(DATA / f"{name}.cu", cls.folder)
        (cls.folder / ODD_FILE).write_text(ODD_SOURCE)
        cls.write_page("all.html", ".")
        cls.browser = cls.enterClassContext(start_chromium())

    @classmethod
    def write_page(cls, name: str, *arguments: str) -> Path:
        result = run_tool("--format=html", *arguments, folder=cls.folder)
        assert result.stdout, result.stderr
        (cls.folder / name).write_text(result.stdout)
        return cls.folder / name

    def setUp(self) -> None:
        self.browser.get((self.folder / "all.html").as_uri())

    def tearDown(self) -> None:
        # A script's error, or anything that the page's policy kept it from loading, is logged.
        self.assertEqual(self.browser.get_log("browser"), [])

    def finding(self, kernel: str) -> WebElement:
        """Its figure is drawn, as it is for a reader who tabs to it."""
        article = self.browser.find_element(By.XPATH, f"//article[p/code[1]='{kernel}']")
        self.browser.execute_script("arguments[0].querySelector('a').focus()", article)
        return article

    def press(self, article: WebElement, *keys: str) -> str:
        ActionChains(self.browser).send_keys(*keys).perform()
        return article.find_element(By.CLASS_NAME, "readout").text

    def shown(self) -> list[str]:
        script = "return [...document.querySelectorAll('article:not([hidden])')].map(a => a.id)"
        return list(self.browser.execute_script(script))

    def test_figures_name_the_bug_and_its_size(self) -> None:
        for kernel, tags in {
            "halve": ["24 elements written outside the buffer"],
            "brighten": ["64 written by two or more threads", "4,032 elements never written"],
            "shade": ["15,360 elements never written"],
        }.items():
            found = self.finding(kernel).find_elements(By.CSS_SELECTOR, ".tag text")
            self.assertEqual([tag.text for tag in found], tags)

    def test_keyboard_walks_the_cells(self) -> None:
        article = self.finding("halve")
        self.assertEqual(
            self.press(article, Keys.TAB, Keys.TAB),
            "out[1000]: written outside the buffer — block 3, thread 232",
        )
        self.assertEqual(
            self.press(article, Keys.LEFT), "out[999]: written by one thread — block 3, thread 231"
        )
        self.assertIn("out[1023]", self.press(article, Keys.END, Keys.RIGHT))
        self.assertIn("out[1000]", self.press(article, Keys.ESCAPE))
        article = self.finding("shade")
        self.assertEqual(
            self.press(article, Keys.TAB, Keys.TAB, Keys.UP, Keys.RIGHT),
            "image[2056321] (row 1071, column 1): written by one thread — "
            "block (0, 66), thread (1, 15)",
        )

    def test_pointing_at_a_cell_names_its_threads(self) -> None:
        article = self.finding("brighten")
        close_up = article.find_elements(By.CLASS_NAME, "pane")[1]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", close_up)
        to_top_row = -close_up.size["height"] // 2 + 8
        ActionChains(self.browser).move_to_element_with_offset(close_up, 0, to_top_row).perform()
        self.assertEqual(
            article.find_element(By.CLASS_NAME, "readout").text,
            "image[4] (row 0, column 4): written by two or more threads — "
            "64 threads: block (0, 0–3), thread (4, 0–15)",
        )

    def test_states_differ_without_colour(self) -> None:
        self.browser.execute_script("dispatchEvent(new Event('beforeprint'))")
        marks = self.browser.execute_script(
            """return ['once', 'many', 'outside', 'never', 'unknown'].map(state => {
                 const {fill} = getComputedStyle(document.querySelector(`.cells .${state}`));
                 const pattern = fill.match(/#\\w+/);
                 return pattern && document.querySelector(`${pattern} path`).getAttribute('d');
               })"""
        )
        self.assertEqual(len(set(marks)), 5, marks)

    def test_says_what_is_not_exact(self) -> None:
        for kernel, words in {
            "shade": "Summarised: a cell of the overview stands for up to 32 × 32 elements",
            "sparse": "Sampled: ",
            "unallocated": "the size is inferred",
            "partlyByData": "unknown: 16",
            "unlaunched": "No launch is in sight",
            "smallTile": "Only one block is drawn",
        }.items():
            self.assertIn(words, self.finding(kernel).find_element(By.TAG_NAME, "figure").text)
        self.assertIn("Not everything was analysed", self.browser.find_element(By.ID, "gaps").text)

    def test_filters_by_rule_and_file(self) -> None:
        everything = self.shown()
        Select(self.browser.find_element(By.NAME, "rule")).select_by_value("uncovered-elements")
        self.assertEqual(len(self.shown()), 2)
        Select(self.browser.find_element(By.NAME, "file")).select_by_value("truncated-grid.cu")
        self.assertEqual(self.shown(), [self.finding("shade").get_attribute("id")])
        count = self.browser.find_element(By.TAG_NAME, "output").text
        self.assertEqual(count, f"1 of {len(everything)} findings")

    def test_source_and_file_names_stay_text(self) -> None:
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "img, option b"), [])
        self.assertIn(MARKUP, self.finding("odd").text)
        Select(self.browser.find_element(By.NAME, "file")).select_by_visible_text(f"{ODD_FILE} (3)")
        self.assertEqual(len(self.shown()), 3)

    def test_draws_a_broken_limit(self) -> None:
        self.browser.execute_script("dispatchEvent(new Event('beforeprint'))")
        article = self.browser.find_element(By.CSS_SELECTOR, "[data-rule=block-too-large]")
        self.assertEqual(article.find_element(By.CLASS_NAME, "tag").text, "over the limit of 1,024")

    def test_two_million_threads_make_a_small_page_with_the_verdict(self) -> None:
        page = self.write_page("large.html", "--verify=cpu", "truncated-grid.cu")
        self.assertLess(page.stat().st_size, 64_000)
        self.browser.get(page.as_uri())
        verdict = self.finding("shade").find_element(By.CLASS_NAME, "verdict").text
        self.assertRegex(verdict, "^Confirmed by a run on the CPU: .* 15360 of 2073600 elements")
        self.assertLess(len(self.browser.find_elements(By.CSS_SELECTOR, "*")), 300)
        loads = self.browser.execute_script("return performance.getEntriesByType('resource')")
        self.assertEqual(loads, [])
