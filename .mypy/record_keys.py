"""Has mypy refuse an unknown key in `record.get("key")`, as it does in `record["key"]`."""

from collections.abc import Callable

from mypy.nodes import StrExpr
from mypy.plugin import MethodContext, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import Type, TypedDictType


class RecordKeys(Plugin):
    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        if fullname != "typing.Mapping.get":
            return None
        usual = DefaultPlugin(self.options).get_method_hook(fullname)

        def check(call: MethodContext) -> Type:
            key = call.args[0][0] if call.args and call.args[0] else None
            if isinstance(call.type, TypedDictType) and isinstance(key, StrExpr) and key.value not in call.type.items:
                call.api.msg.typeddict_key_not_found(call.type, key.value, key)
            return usual(call) if usual else call.default_return_type

        return check


def plugin(version: str) -> type[Plugin]:
    return RecordKeys
