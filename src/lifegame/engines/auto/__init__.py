"""The automatic engine: it measures the world, and moves it to the engine that suits it."""
