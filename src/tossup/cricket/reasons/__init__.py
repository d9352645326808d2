"""Why a forecast is what it is: Shapley values over groups of its inputs."""
