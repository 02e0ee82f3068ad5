"""Finds the plug-ins and collects their adapters."""

import importlib
import importlib.metadata
import importlib.util
import logging
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import pluggy
from attrs import evolve

from topper_plugins.adapters import contract, formats
from topper_plugins.adapters.contract import Adapter
from topper_plugins.topology import InputError

log = logging.getLogger("topper")


def load_adapters(plugins: Iterable[str | Path] = ()) -> list[Adapter]:
    """The built-in adapters, those of installed packages and those of the `plugins` files, by name.

    An installed plug-in that is broken is named in a warning and left out. One of `plugins` is an error.

    >>> "three-line" in [adapter.name for adapter in load_adapters()]
    True
    """
    found: list[Adapter] = []
    for origin, load in _installed():
        try:
            found += _adapters_of(origin, load)
        except InputError as error:
            log.warning("%s Its adapters are left out.", error)
    for path in {Path(plugin).resolve(): Path(plugin) for plugin in plugins}.values():
        found += _adapters_of(str(path), partial(_import_file, path))

    by_name: dict[str, Adapter] = {}
    for adapter in found:
        if (first := by_name.setdefault(adapter.name, adapter)) is not adapter:
            raise InputError(
                f"Two adapters are named {adapter.name}: one from {first.origin} and one from "
                f"{adapter.origin}. Rename or remove one."
            )
    return [by_name[name] for name in sorted(by_name)]


def _installed() -> Iterator[tuple[str, Callable[[], object]]]:
    for module in pkgutil.iter_modules(formats.__path__, f"{formats.__name__}."):
        yield "built in", partial(importlib.import_module, module.name)
    for entry in importlib.metadata.entry_points(group="topper"):
        yield f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.name, entry.load


def _import_file(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"topper_plugin_{path.stem}", path)
    if not spec or not spec.loader:
        raise ImportError("a plug-in is a Python file whose name ends in .py")
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _adapters_of(origin: str, load: Callable[[], object]) -> list[Adapter]:
    """Each plug-in has a manager to itself, so that a fault in it is its own."""
    manager = pluggy.PluginManager("topper")
    manager.add_hookspecs(contract)
    try:
        manager.register(load())
        manager.check_pending()
        adapters = [adapter for provided in manager.hook.topper_adapters() for adapter in provided]
    except pluggy.PluginValidationError as error:
        problem = f"{str(error).split(' in plugin')[0]}. The hook is topper_adapters(), without arguments"
    except (Exception, SystemExit) as error:
        problem = f"{type(error).__name__}: {error}"
    else:
        if adapters and all(isinstance(adapter, Adapter) for adapter in adapters):
            return [evolve(adapter, origin=origin) for adapter in adapters]
        problem = "it needs a topper_adapters() function, marked @hookimpl, that yields Adapter objects"
    raise InputError(f"Plug-in {origin} is broken: {problem}.")
