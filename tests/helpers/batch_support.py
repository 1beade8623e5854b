"""Turns deals into the arrays that the batch calls take."""

import numpy as np

import tablic


def masks(card_lists):
    return np.array([tablic.to_mask(cards) for cards in card_lists], np.uint64)


def past_of(deals):
    return {
        "captured": np.array([deal.captured for deal in deals]),
        "points": np.array([deal.scores for deal in deals]),
        "last_capture": np.array([-1 if deal.last_capture is None else deal.last_capture for deal in deals]),
    }


def view_arrays(deals):
    """The arguments of `best_moves` for what each mover has seen, apart from the history."""
    views = [deal.view() for deal in deals]
    seats = range(deals[0].rules.players)
    return past_of(deals) | {
        "hands": masks(view.hand for view in views),
        "tables": masks(view.table for view in views),
        "unseen": masks(view.unseen for view in views),
        "known": np.array([masks(view.known.get(seat, ()) for seat in seats) for view in views]),
        "known_stock": masks(view.known.get("stock", ()) for view in views),
    }


def open_arrays(deals):
    """The arguments of `solve`."""
    return past_of(deals) | {
        "hands": np.array([masks(deal.hands) for deal in deals]),
        "tables": masks(deal.table for deal in deals),
    }


def random_actions(masks, rng):
    """One legal action for each row."""
    return (rng.random(masks.shape, np.float32) + masks).argmax(axis=1)
