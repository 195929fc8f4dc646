import numpy as np

from linreg_gui.model import fit
from linreg_gui.present.results.effects import effect_sentences


def test_a_flipped_sign_names_the_feature_that_accounts_for_it():
    area, age, wobble, noise = np.random.default_rng(0).normal(size=(4, 400))
    rooms = area + wobble / 2
    price = 3 * area - rooms + 4 * age + noise
    result = fit({"age": age, "area": area, "rooms": rooms, "price": price}, "price ~ age + rooms + area")
    (remark,) = [sentence for sentence in effect_sentences(result) if not sentence.size]
    r = np.corrcoef(rooms, price)[0, 1]
    assert remark.feature == "rooms"
    assert remark.text.startswith(
        f"Taken alone, rooms goes with more price (r = {r:.2f}). That is due to its link with area"
    )
