"""The console's part, in Chromium."""

from contextlib import closing

from playwright.sync_api import expect

from tests.hub.console.thumb import PHONE, confirm, looks_right, press, sign_in
from tests.images.update.cards import ANOTHER_KEY, Update


def test_an_operator_updates_sees_each_card_and_goes_back(hub, browser):
    def upload(update):
        file = {"name": "kit.update", "mimeType": "application/octet-stream", "buffer": update.file}
        updates.get_by_label("Upload an update").set_input_files(file)
        confirm(page, "Update")

    def is_told(text):
        hub.meanwhile(lambda: text in page.locator("body").inner_text())

    with closing(browser.new_context(viewport=PHONE, has_touch=True)) as context:
        page = context.new_page()
        hub.takes(Update("2.1.0"))
        hub.unit(0).passes()
        hub.unit(1, update_key=None).passes()
        sign_in(page, hub.venue, "Hub")
        updates = page.locator("section", has_text="Upload an update")
        expect(updates).to_contain_text("Hub2.1.0Red2.1.0Blue2.0.0This card’s settings have no update key")
        expect(updates).to_contain_text("Not heard from")
        looks_right(page, "updates")

        upload(Update("2.2.0", key=ANOTHER_KEY))
        is_told("Version 2.2.0 was not signed by this kit.")
        upload(Update("2.0.5"))
        is_told("kit.update is older than what the hub runs")
        confirm(page, "Go back")
        is_told("Version 2.0.5 waits until nobody is playing.")
        press(page, "Go back to 2.0.0")
        confirm(page, "Go back")
        is_told("The hub has accepted version 2.0.0.")
        assert hub.passes() == "2.0.0"
