"""A pipeline of your own: keep students, and everyone's e-mail address, out of the graph."""

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem


class PrivacyPipeline:
    def process_item(self, item):
        entity = ItemAdapter(item)
        if entity["type"].endswith("Student"):
            raise DropItem("students are not published")
        entity["attributes"] = [a for a in entity["attributes"] if not a.property.endswith("email")]
        return item
