from support.program import output


def sph_case(size, spacing, liquid, end, *, sph=None, **tables):
    """Water in a tank with an open top. `liquid` is the size of a box in its lowest corner."""
    up = len(size) - 1
    return {
        "solver": "sph",
        "domain": {"size": size},
        "time": {"end": end},
        "sph": {"spacing": spacing, "density": 1000, "viscosity": 1e-6, "gravity": [0] * up + [-9.81]} | (sph or {}),
        "boundary": {"all": "wall", "xyz"[up] + "_max": "open"},
        "liquid": [{"shape": "box", "lower": [0] * len(size), "size": liquid}],
        "output": [output("totals")],
    } | tables
