"""Print and shadows that the measuring network takes for bases. Few random places fool it, so they are searched for."""

import numpy as np
import torch

from vision import crops
from vision.training.batches import CropSource, Places
from vision.training.measurer_network import MeasurerNetwork

_MOST_DOUBT_BY_ROUND = (0.99, 0.95, 0.8)
_CLEAR_OF_BASES_MM = 14.0
"""Nearer than this it has seen a real figure, and must not learn to doubt one whose base is faint."""
_AT_ONCE = 256


def find_false_bases(network: MeasurerNetwork, source: CropSource, rng: np.random.Generator, starts: int) -> Places:
    """Homes in from empty places, as the tracker does from the detector's guesses."""
    places = source.empty_places(rng, starts)
    for most_doubt in _MOST_DOUBT_BY_ROUND:
        if not len(places):
            break
        said = np.concatenate(
            [_look(network, source, places[first : first + _AT_ONCE]) for first in range(0, len(places), _AT_ONCE)]
        )
        front, rear, left, right = said[:, crops.EDGES].T
        places["heading_deg"] += said[:, crops.TURN]
        axes = crops.crop_axes(places["heading_deg"], np.zeros(len(places), bool))
        places["at"] += np.einsum("nij,jn->ni", axes, [(front + rear) / 2, (left + right) / 2])
        doubts = torch.from_numpy(said[:, crops.KIND]).softmax(dim=1)[:, crops.NOBODY].numpy()
        places = places[doubts < most_doubt]
        places = places[source.are_empty(places, _CLEAR_OF_BASES_MM)]
    return places


def _look(network: MeasurerNetwork, source: CropSource, places: Places) -> np.ndarray:
    pictures = source.cut(places["tile"], places["at"], places["heading_deg"], np.zeros(len(places), bool))
    device = network.typical.device
    upright = torch.tensor([[0.0, 0, 1]], device=device).expand(len(places), 3)
    fields = torch.from_numpy(crops.unknown_fields(len(places))).to(device)
    with torch.no_grad():
        return network.eval()(torch.from_numpy(pictures).to(device), upright, fields).cpu().numpy()
