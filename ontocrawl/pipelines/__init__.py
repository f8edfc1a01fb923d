"""NECOW's steps as item pipelines. Each can be switched off or replaced in `ITEM_PIPELINES`."""

from ontocrawl.pipelines.steps import (
    HierarchyPipeline,
    ObjectSeparationPipeline,
    ObservationPipeline,
    RelationshipPipeline,
    ValidationPipeline,
)

__all__ = [
    "HierarchyPipeline",
    "ObjectSeparationPipeline",
    "ObservationPipeline",
    "RelationshipPipeline",
    "ValidationPipeline",
]
