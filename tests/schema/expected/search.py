INSERT = "app.cv_passage app.embedded_cv app.passage_vector app.search_ranking"
DELETE = "app.embedded_cv"
IMMUTABLE = {"app.search_ranking": ""}
WRITERS = ["app.drop_unused_vectors"]
