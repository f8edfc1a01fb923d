"""Why a crawl decided as it did, told from the pages that the workspace keeps."""
