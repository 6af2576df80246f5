<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>{{ base_url }}/careers</loc></url>
  {% for advert in adverts %}
  <url><loc>{{ base_url }}{{ advert.path }}</loc><lastmod>{{ advert.published_at.date() }}</lastmod></url>
  {% endfor %}
</urlset>
