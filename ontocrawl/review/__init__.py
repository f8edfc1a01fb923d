"""`ontocrawl review`: the web app. It shows and forwards; `curation` decides."""
