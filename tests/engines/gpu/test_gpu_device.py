"""When the GPU is chosen, how it is tuned, and what happens when it fails."""

import os
import subprocess
import sys

import pytest
from support import GLIDER, reference

import lifegame as lg
from lifegame.compiler.plan import plan_for
from lifegame.engines.auto import engine as auto
from lifegame.engines.gpu import device as devices
from lifegame.engines.gpu import engine, profile, stepper, tuning
from lifegame.engines.gpu.device import Device, device

SOUP = lg.Pattern.random(96, 64, seed=1).replace(board="torus")


def in_new_process(script, **environment):
    command = [sys.executable, "-c", f"import sys, lifegame as lg\n{script}"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_small_jobs_never_import_wgpu():
    script = """
lg.World(lg.pattern("acorn")).advance(10**6)
lg.World(lg.pattern("acorn"), board="torus:4096x4096").advance(20)
print("wgpu" in sys.modules)"""
    assert in_new_process(script).stdout == "False\n"


def test_with_no_extra_or_no_adapter_the_error_names_the_cure(monkeypatch):
    import wgpu

    def find_none(**_):
        raise RuntimeError("Request adapter failed")

    monkeypatch.setattr(devices, "_open", [])
    monkeypatch.setattr(wgpu.gpu, "request_adapter_sync", find_none)
    with pytest.raises(lg.EngineError, match="no GPU was found: install"):
        lg.World(engine="gpu")
    monkeypatch.setitem(sys.modules, "wgpu", None)
    with pytest.raises(lg.LifeError, match=r'pip install "\.\[gpu\]"'):
        lg.evolve([[1]], engine="gpu")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"board": "klein:9x9"}, "not on klein"),
        ({"board": "fixed:9x9"}, "not on fixed"),
        ({"board": "torus:9x9", "noise": 0.1}, "cannot run chance"),
        ({"rule": "Bosco"}, "has range 5"),
    ],
)
def test_what_it_cannot_run_is_refused(settings, words):
    with pytest.raises(lg.EngineError, match=words):
        lg.World(GLIDER, engine="gpu", **settings)


def test_a_batch_or_a_sweep_refuses_what_does_not_apply(command):
    with pytest.raises(lg.EngineError, match="auto, dense or gpu"):
        lg.evolve([[1]], engine="tiled")
    assert "range 5" in command("sweep", "Bosco", "--engine", "gpu")[2]
    assert "no workers" in command("sweep", "Life", "--engine", "gpu", "--workers", 2)[2]


@pytest.mark.usefixtures("has_gpu")
class TestOnAnAdapter:
    def test_too_little_memory_keeps_the_world(self, monkeypatch):
        import wgpu

        def refuse(**_):
            raise wgpu.GPUOutOfMemoryError("Not enough memory left")

        world = lg.World(SOUP, engine="gpu").advance(3)
        with monkeypatch.context() as patch:
            patch.setattr(device()._device, "create_buffer", refuse)
            with pytest.raises(lg.TooLargeError, match="too little memory: use a smaller board"):
                world.advance(5)
        assert world.advance(5).snapshot() == reference(SOUP, 8)

    def test_a_lost_device_leaves_the_last_sure_generation(self, monkeypatch):
        monkeypatch.setattr(engine, "_BACKUP_SECONDS", 1e9)
        world = lg.World(SOUP, engine="gpu").advance(3)
        other = lg.World(SOUP, engine="gpu").advance(2)
        world.snapshot()
        world.advance(4)
        device()._device.destroy()
        with pytest.raises(
            lg.EngineError, match=r"GPU was lost.*at generation 3, the last one copied"
        ):
            world.advance(5)
        assert (world.generation, world.snapshot()) == (3, reference(SOUP, 3))
        assert world.advance(2).snapshot() == reference(SOUP, 5)
        with pytest.raises(lg.EngineError, match="at generation 0"):
            _ = other.population
        assert other.snapshot() == SOUP

    def test_an_edit_keeps_its_generation_when_the_device_is_lost(self):
        world, expected = (lg.World(SOUP, engine=name).advance(4) for name in ("gpu", "dense"))
        for each in (world, expected):
            each.set(30, 30, 1 - each.get(30, 30))
        device()._device.destroy()
        with pytest.raises(lg.EngineError, match="at generation 4"):
            world.get(0, 0)
        assert world.advance(3).snapshot() == expected.advance(3).snapshot()

    @pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
    def test_a_forked_child_is_told_to_spawn(self):
        script = """
import multiprocessing
world = lg.World(lg.pattern("glider"), engine="gpu").advance(4)
def child():
    for work in (world.advance, lambda: lg.evolve([[1]], engine="gpu")):
        try:
            work()
        except lg.EngineError as error:
            print("spawn" in str(error))
process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
process.start()
process.join(30)
print(world.advance(4).population)"""
        assert in_new_process(script).stdout.split() == ["True", "True", "5"]

    def test_a_slow_compile_is_not_taken_for_a_slow_gpu(self, monkeypatch):
        times = iter([0, 100])
        monkeypatch.setattr(stepper, "work_time", lambda: next(times, 100))
        monkeypatch.setattr(tuning, "tune", lambda *_: pytest.fail("it tunes for a tiny job"))
        world = lg.World(SOUP, engine="gpu").advance(1)
        assert world.advance(16).snapshot() == reference(SOUP, 17)

    def test_a_job_goes_on_if_tuning_has_no_room(self, monkeypatch):
        trials = []

        def refuse(*_):
            trials.append(True)
            raise lg.TooLargeError("the GPU has too little memory")

        monkeypatch.setattr(tuning, "_SECONDS_BEFORE_TUNING", 0)
        monkeypatch.setattr(tuning, "_WORTH_TUNING_SECONDS", 0)
        monkeypatch.setattr(tuning, "tune", refuse)
        world = lg.World(SOUP, engine="gpu").advance(3).advance(3)
        assert (world.snapshot(), trials) == (reference(SOUP, 6), [True])

    def test_work_that_is_dropped_in_silence_counts_as_a_loss(self, monkeypatch):
        monkeypatch.setattr(engine, "_BACKUP_SECONDS", 0)
        world = lg.World(SOUP, engine="gpu").advance(3)
        queue = device()._device.queue
        submit, calls = queue.submit, iter([lambda _: None])
        monkeypatch.setattr(queue, "submit", lambda commands: next(calls, submit)(commands))
        with pytest.raises(lg.EngineError, match=r"did not finish its work.*generation 3"):
            world.advance(5)
        assert world.snapshot() == reference(SOUP, 3)

    def test_a_large_pass_is_cut_into_short_runs_and_survives_ctrl_c(self, monkeypatch):
        monkeypatch.setattr(stepper, "_FIRST_GATES_PER_SECOND", 10**7)
        monkeypatch.setattr(stepper, "_MAX_SPEED_UP", 1)
        start = lg.Pattern.random(640, 640, seed=1).replace(board="torus")
        world, run, runs = lg.World(start, engine="gpu"), Device.run, []

        def interrupted_once(*arguments):
            runs.append(run(*arguments))
            if len(runs) == 3:
                raise KeyboardInterrupt

        monkeypatch.setattr(Device, "run", interrupted_once)
        with pytest.raises(KeyboardInterrupt):
            world.advance(8)
        assert (world.generation, world.advance(8).snapshot()) == (0, start.advance(8))

    def test_tuning_is_kept_and_passes_over_a_tiling_that_is_wrong(self, monkeypatch, tmp_path):
        monkeypatch.setenv("LIFEGAME_CACHE_DIR", str(tmp_path))
        monkeypatch.setattr(tuning, "_STRIP_ROWS", [])
        # So deep a pass outruns the word of cells at each side.
        wrong, right = stepper.Tiling(3, 32, False), stepper.Tiling(3, 2, False)
        monkeypatch.setattr(tuning, "_candidates", lambda *_: [wrong, right])
        speeds = {wrong: 3, right: 2}
        monkeypatch.setattr(tuning, "_speed_of", lambda each, _: speeds.get(each.tiling, 1))
        circuits = plan_for(lg.Pattern().replace(rule="code 26 k2 r2").dynamics).circuits
        assert tuning.cached_tuning(device(), circuits) is None
        assert (
            tuning.tune(device(), circuits)
            == (right, 2)
            == tuning.cached_tuning(device(), circuits)
        )

    @pytest.fixture
    def large_job(self, monkeypatch):
        """Runs a job that `auto` takes for a large one, on a GPU of this kind and speed."""
        monkeypatch.setattr(profile, "_LEAST_CELLS", 1)
        monkeypatch.setattr(profile, "_PASS_SECONDS", 0)
        monkeypatch.setattr(profile, "_START_SECONDS", 0)
        monkeypatch.setattr(profile.GpuProfile, "_speeds", {})
        monkeypatch.setattr(auto, "_SECONDS_BEFORE_MEASURING", 0)
        monkeypatch.setattr("lifegame.engines.auto.estimates._WORTH_MEASURING_SECONDS", 0)

        def run(is_hardware, speed, on_gpu=lambda: None):
            monkeypatch.setattr(device(), "is_hardware", is_hardware)
            monkeypatch.setattr(tuning, "tune", lambda *_: tuning.Tuning(None, speed))
            world, engines = lg.World(SOUP, "B34/S34"), set()
            for _ in range(6):
                engines.add(world.advance(3000).engine)
                if world.engine == "gpu":
                    on_gpu()
            assert (
                world.snapshot()
                == lg.World(SOUP, "B34/S34", engine="dense").advance(18_000).snapshot()
            )
            return engines

        return run

    @pytest.mark.parametrize(
        ("is_hardware", "speed", "is_taken"),
        [(True, 1e14, True), (True, 1e6, False), (False, 1e14, False)],
    )
    def test_auto_takes_only_real_hardware_that_is_faster(
        self, large_job, is_hardware, speed, is_taken
    ):
        assert ("gpu" in large_job(is_hardware, speed)) == is_taken

    def test_auto_goes_on_without_a_lost_gpu(self, large_job, caplog):
        assert large_job(True, 1e14, lambda: device()._device.destroy()) == {"dense", "gpu"}
        assert "another engine goes on" in caplog.text

    def test_auto_goes_on_if_a_shader_is_refused(self, large_job, monkeypatch, caplog):
        def refuse(_):
            raise devices.ShaderError("it cannot compile a shader")

        monkeypatch.setattr(device(), "shader", refuse)
        assert large_job(True, 1e14) == {"dense"}
        assert "cannot compile a shader; another engine goes on" in caplog.text
