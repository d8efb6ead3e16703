"""It runs last, since the server builds its site again after each edit."""

from playwright.sync_api import expect

from tests.demo.visiting import THROWER


def test_a_file_that_is_fixed_loses_its_error(page, url, folder):
    problem, mine = page.get_by_role("alert"), folder / "mine.js"
    page.goto(url)
    expect(problem).to_contain_text("The scheduler mine.js failedError: boom (at mine.js:3)")
    try:
        mine.unlink()
        page.reload()
        expect(problem).to_contain_text("the scheduler file mine.js does not exist")
        (folder / "low.js").write_text("export const LOW = 2;")
        mine.write_text('import { LOW } from "./low.js";\nexport const decide = () => LOW;')
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("#status")).to_have_text("Loading…")
        expect(page.locator("#level")).to_have_text("degrade")
        expect(problem).to_be_hidden()
    finally:
        mine.write_text(THROWER)
