from services.cv_questions.asking import answer_question, read_for_answer
from services.cv_questions.picking import LONGEST_TEXT, pick_passages

__all__ = ["LONGEST_TEXT", "answer_question", "pick_passages", "read_for_answer"]
