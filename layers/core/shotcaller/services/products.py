"""A user's saved products."""

from dataclasses import asdict, replace
from typing import Any

from shotcaller.domain.ledger.products import MOST_PRODUCTS, Product
from shotcaller.domain.ledger.records import new_id
from shotcaller.domain.params import ProductContext
from shotcaller.domain.problems import Problem
from shotcaller.services.deps import Deps
from shotcaller.services.records import owned, transact, update


def save_product(deps: Deps, user_id: str, context: ProductContext) -> Product:
    now = deps.now()
    product = Product(
        id=new_id("product"), owner=user_id, created_at=now, updated_at=now, context=_named(context)
    )
    if deps.ledger.owned(Product, user_id, MOST_PRODUCTS - 1).next_cursor:
        raise Problem("product.too_many", limit=MOST_PRODUCTS)
    deps.ledger.commit(product)
    return product


def change_product(deps: Deps, user_id: str, product_id: str, fields: dict[str, Any]) -> Product:
    def changed(old: Product) -> Product:
        return replace(old, context=_named(replace(old.context, **fields)), updated_at=deps.now())

    return update(deps, lambda: owned(deps, Product, product_id, user_id), changed)


def delete_product(deps: Deps, user_id: str, product_id: str) -> None:
    transact(lambda: deps.ledger.remove(owned(deps, Product, product_id, user_id)))


def product_context(deps: Deps, user_id: str, product_id: str | None, sent: ProductContext) -> ProductContext:
    """What was sent, with its gaps filled from the saved product."""
    if product_id is None:
        return sent
    saved = owned(deps, Product, product_id, user_id).context
    return replace(saved, **{name: value for name, value in asdict(sent).items() if value})


def _named(context: ProductContext) -> ProductContext:
    if not context.product_name.strip():
        raise Problem("product.no_name")
    return context
