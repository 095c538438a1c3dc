"""Using a page as a person would."""

from playwright.sync_api import expect

SETTLE_MS = 500  # A second tap on the same spot within this is taken for a double tap.


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=isinstance(name, str))


def press(scope, name):
    target = button(scope, name)
    target.page.wait_for_timeout(SETTLE_MS)
    target.click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def unfold(scope, words):
    scope.locator("summary", has_text=words).first.click()


def tile(page, name):
    page.locator(".tile", has_text=name).first.click()
    expect(page.locator("#preview")).not_to_be_empty()


def roll(page, dice):
    composer = page.locator("#composer")
    composer.get_by_label("Real dice").fill(dice)
    press(composer, "Roll")
    expect(composer).to_be_hidden()
